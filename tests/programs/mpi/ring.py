"""The same traffic as ring.c. The receive of a pickled object is a matched one."""

from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
rank, size = world.rank, world.size
following, last = (rank + 1) % size, (rank - 1) % size
out, into = array("i", range(6)), array("i", [0] * 6)

MPI.Request.Waitall([world.Irecv(into, MPI.ANY_SOURCE, 1), world.Isend(out[:3], following, 1)])
# Raw bytes stand in for the pickle, so that their number is known.
MPI.pickle.__init__(lambda data: data, bytes)
request = world.isend(bytes(16), following, 2)
assert world.recv(source=last) == bytes(16)
request.wait()

turned, status = world.Split(0, -rank), MPI.Status()
turned.Sendrecv(out[: rank + 1], size - 1 - last, 3, into, size - 1 - following, 3, status)
total = array("i", [rank + 1])
world.Allreduce(MPI.IN_PLACE, total)
turned.Free()
if rank == 0:
    print(total[0], status.source)
