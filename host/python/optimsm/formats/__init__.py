"""Readers and writers of provers' files. Only the classes of the registry tell formats apart."""
