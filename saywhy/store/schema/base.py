"""What all tables share."""

from sqlalchemy import BigInteger, Integer, MetaData

metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s"})

# SQLite generates row ids only for a key that is declared exactly as INTEGER.
RowId = BigInteger().with_variant(Integer(), "sqlite")
