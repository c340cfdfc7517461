"""Real Redis and PostgreSQL servers on loopback, for tests, the fault script and benchmarks."""

from tests.support.services.servers import PostgreSQL, Redis, free_port, shared_postgresql, wait_until

__all__ = ["PostgreSQL", "Redis", "free_port", "shared_postgresql", "wait_until"]
