from pqcycles.catalog import Scheme
from pqcycles.oracles import Kernel, Oracle


class Base(Oracle):
    def kernels(self, scheme: Scheme) -> list[Kernel]:
        return [Kernel("empty", lambda _: b"", None, None, pool=1)]


ORACLE = Base()
