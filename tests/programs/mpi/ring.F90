! The same traffic as ring.c. -DHEADER, -DMODULE or -DF08 chooses the binding.
#ifdef F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

module binding
#if defined(F08)
  use mpi_f08
#elif defined(MODULE)
  use mpi
#else
  include 'mpif.h'
#endif
end module

module callbacks
  use binding
  implicit none
  integer :: handled = 0
contains
  subroutine add_one_more(in, sum, count, type)
#ifdef F08
    use iso_c_binding
    type(c_ptr), value :: in, sum
    integer :: count
    type(MPI_Datatype) :: type
    integer, pointer :: given(:), total(:)
    call c_f_pointer(in, given, [count])
    call c_f_pointer(sum, total, [count])
    total = total + given + 1
#else
    integer :: count, type, in(count), sum(count)
    sum = sum + in + 1
#endif
  end subroutine

  subroutine handle(comm, code)
    HANDLE(MPI_Comm) :: comm
    integer :: code, error
    call MPI_Barrier(MPI_COMM_SELF, error)
    if (code == MPI_ERR_OTHER) handled = handled + 1
  end subroutine
end module

program ring
  use callbacks
  implicit none
  integer :: rank, size, next, last, to, from, source, e
  integer :: out(6) = [1, 2, 3, 4, 5, 6], in(6) = 0, sums(2)
  double precision :: numbers(5) = 0, given(2) = 0
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Comm) :: world, reversed
  HANDLE(MPI_Op) :: op
  HANDLE(MPI_Errhandler) :: handler
#ifdef F08
  type(MPI_Status) :: s
#else
  integer :: s(MPI_STATUS_SIZE)
#endif

  call MPI_Init(e)
  world = MPI_COMM_WORLD
  call MPI_Comm_rank(world, rank, e)
  call MPI_Comm_size(world, size, e)
  next = mod(rank + 1, size)
  last = mod(rank + size - 1, size)

  call MPI_Irecv(in, 3, MPI_INTEGER, MPI_ANY_SOURCE, 1, world, requests(1), e)
  call MPI_Isend(out, 3, MPI_INTEGER, next, 1, world, requests(2), e)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
  call MPI_Irecv(numbers, 5, MPI_DOUBLE_PRECISION, last, MPI_ANY_TAG, world, requests(1), e)
  call MPI_Send(given, 2, MPI_DOUBLE_PRECISION, next, 2, world, e)
  call MPI_Wait(requests(1), s, e)
  call MPI_Comm_split(world, 0, -rank, reversed, e)
  to = size - 1 - last
  from = size - 1 - next
  ! These sections are not contiguous.
  call MPI_Sendrecv(out(1:2*rank+1:2), rank + 1, MPI_INTEGER, to, 3, in(2:6:2), 3, MPI_INTEGER, from, 3, reversed, s, e)
  if (in(2) /= 1 .or. in(1) /= 1 .or. (rank == 0 .and. in(4) /= 3)) error stop 'wrong data'
#ifdef F08
  source = s%MPI_SOURCE
#else
  source = s(MPI_SOURCE)
#endif

  sums = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, sums(1), 1, MPI_INTEGER, MPI_SUM, world, e)
  call MPI_Op_create(add_one_more, .true., op, e)
  if (rank == 0) then
    call MPI_Reduce(MPI_IN_PLACE, sums(2), 1, MPI_INTEGER, op, 0, world, e)
  else
    call MPI_Reduce(sums(2), in, 1, MPI_INTEGER, op, 0, world, e)
  end if
  call MPI_Comm_create_errhandler(handle, handler, e)
  call MPI_Comm_set_errhandler(reversed, handler, e)
  call MPI_Comm_call_errhandler(reversed, MPI_ERR_OTHER, e)
  call MPI_Comm_free(reversed, e)
  if (rank == 0) print '(i0, 3(1x, i0))', sums, source, handled
  call MPI_Finalize(e)
end program
