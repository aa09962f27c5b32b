"""Readers and writers of provers' files. Only the classes in registry.py tell formats apart."""
