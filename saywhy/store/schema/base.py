"""What all tables share."""

from sqlalchemy import BigInteger, Integer, MetaData

metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s"})

# SQLite numbers rows by itself only for a key declared exactly INTEGER.
RowId = BigInteger().with_variant(Integer(), "sqlite")
