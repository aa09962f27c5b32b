"""What card_pkg::beat_t says of each word of a job's lanes."""

from codegen.protocol import CONSTANTS

WORD_BITS, TAG_ROWS = CONSTANTS["word_bits"], CONSTANTS["tag_rows"]


def beats(rows, entry_bits, parts):
    """For each word: the row that it ends, if any, and its beat_t. The tags are rows below 0."""
    for end in range(WORD_BITS, (TAG_ROWS + rows) * entry_bits + 1, WORD_BITS):
        row = (end - WORD_BITS) // entry_bits - TAG_ROWS
        ends_entry, flush = end % entry_bits < WORD_BITS, end % entry_bits == 0
        part = parts[max(row, 0) % len(parts)]
        yield row if ends_entry else None, (row < 0) << 4 | ends_entry << 3 | flush << 2 | part
