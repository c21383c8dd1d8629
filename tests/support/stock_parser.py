"""Checks our reading of protobuf against Google's, for tests/unit/canonical_test.c.

The first line of input is a descriptor set in hex. Each further line has a type's name, a message
in hex, and what we made of it. The first difference ends the program with a failure.
"""

import sys

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

pool = descriptor_pool.DescriptorPool()
for file in descriptor_pb2.FileDescriptorSet.FromString(bytes.fromhex(input())).file:
    pool.Add(file)
factory = message_factory.MessageFactory(pool)

for line in sys.stdin:
    name, given, ours = line.split(",")
    message_type = factory.GetPrototype(pool.FindMessageTypeByName(name))
    try:
        expected = message_type.FromString(bytes.fromhex(given))
    except DecodeError:
        sys.exit(f"{name} {given} is no such message, but we took it")
    expected.DiscardUnknownFields()
    found = message_type.FromString(bytes.fromhex(ours))
    if found.SerializeToString() != expected.SerializeToString():
        sys.exit(f"{name} {given} means\n{expected}\nbut we read\n{found}")
