"""A job that concatenates the tables of several jobs, and adds a column with each row's job."""

from logbarron.jobs.files import JobFiles


def run_job(files: JobFiles) -> None:
    job_names = {
        files.run_directory / path: record["identity"]["name"]
        for record in files.upstream_records
        for path in record["outputs"].values()
    }
    for file_key, output_path in files.outputs.items():
        lines: list[str] = []
        for input_path in files.inputs[file_key]:
            header, *rows = input_path.read_text(encoding="utf-8").splitlines()
            if not lines:
                lines.append(f"{header},job")
            lines += [f"{row},{job_names[input_path]}" for row in rows]
        output_path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
