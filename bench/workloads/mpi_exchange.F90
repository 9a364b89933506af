! mpi_exchange.c through "use mpi", or with -DF08 through "use mpi_f08".
! usage: mpi_exchange ROUNDS
program mpi_exchange
#ifdef F08
    use mpi_f08
    implicit none
    type(MPI_Request) :: requests(2)
#else
    use mpi
    implicit none
    integer :: requests(2)
#endif
    character(len=32) :: argument
    integer :: rank, ranks, rounds, round, error
    double precision, asynchronous :: incoming, outgoing
    double precision :: start

    call get_command_argument(1, argument)
    read (argument, *) rounds
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    outgoing = rank
    call MPI_Barrier(MPI_COMM_WORLD, error)
    start = MPI_Wtime()
    do round = 1, rounds
        call MPI_Irecv(incoming, 1, MPI_DOUBLE_PRECISION, mod(rank + ranks - 1, ranks), 7, &
                       MPI_COMM_WORLD, requests(1), error)
        call MPI_Isend(outgoing, 1, MPI_DOUBLE_PRECISION, mod(rank + 1, ranks), 7, &
                       MPI_COMM_WORLD, requests(2), error)
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    end do
    if (rank == 0) print '(f0.2, a)', (MPI_Wtime() - start) * 1d9 / rounds, ' ns/round'
    call MPI_Finalize(error)
end program
