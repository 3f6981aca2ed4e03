"""The elastic mapping from a key's word to its partition."""

from collections.abc import Sequence

from keyway_kafka._jump import jump_back_hash
from keyway_kafka._steps import Step


def place(word: int, count: int, base: int, steps: Sequence[Step]) -> int:
    """Follows a word through each growth, from `base` partitions up to `count`."""
    if count <= base:
        return word % count
    partition, reached = word % base, base
    for step in steps:
        if count <= step.old_count:
            break
        if step.old_count > reached and (jumped := jump_back_hash(word, step.old_count)) >= reached:
            partition = jumped
        if (target := step.target_of(word, partition)) < count:
            partition = target
        reached = step.new_count
    if count > reached and (jumped := jump_back_hash(word, count)) >= reached:
        return jumped
    return partition
