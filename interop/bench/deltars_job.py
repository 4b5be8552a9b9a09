"""One job in delta-rs, in a process that loads nothing else: deltars_job.py JOB TABLE TARGET_SIZE [ARGUMENT]."""

import sys

from deltalake import DeltaTable, WriterProperties


def main(job: str, root: str, target_size: str, argument: str = "") -> None:
    table, snappy = DeltaTable(root), WriterProperties(compression="SNAPPY")
    if job == "compact":
        table.optimize.compact(target_size=int(target_size), writer_properties=snappy)
    elif job == "zorder":
        table.optimize.z_order(argument.split(","), target_size=int(target_size), writer_properties=snappy)
    elif job == "vacuum":
        print("\n".join(table.vacuum(full=True, dry_run=argument == "dry")))
    elif job == "count":
        print(table.count())
    elif job == "delete":
        table.delete(argument, writer_properties=snappy)
    else:
        raise ValueError(f"there is no job {job}")


if __name__ == "__main__":
    main(*sys.argv[1:])
