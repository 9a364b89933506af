! A module procedure and a contained one.
module solver
  real :: grid(100)
contains
  subroutine relax(steps)
    integer, intent(in) :: steps
    integer :: i
    do i = 1, steps
      grid(2:99) = (grid(1:98) + grid(3:100)) / 2
    end do
  end subroutine
end module

program main
  use solver
  call relax(command_argument_count())
  call show
contains
  subroutine show
    print *, sum(grid)
  end subroutine
end program
