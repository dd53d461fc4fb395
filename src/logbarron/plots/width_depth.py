"""The error of `approximate` against depth, for several widths."""

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    FAMILIES,
    Style,
    add_shared_legend,
    create_figure,
    get_colour,
    get_marker,
    set_log_axes,
)


def run_job(files: JobFiles, *, style: Style) -> None:
    families = read_table(files, "width_depth").groupby("family")
    with create_figure(files, style, aspect=0.45) as figure:
        panels = figure.subplots(1, len(families), sharey=True, squeeze=False)[0]
        for axes, (family, table) in zip(panels, families, strict=True):
            for index, (width, rows) in enumerate(table.groupby("width")):
                axes.errorbar(
                    rows.depth,
                    rows.relative_rmse,
                    rows.relative_stderr,
                    color=get_colour(index),
                    marker=get_marker(index),
                    label=f"Width {width}",
                )
            title = f"{FAMILIES[family]}, d = {table.dimension.iloc[0]}"
            set_log_axes(axes, xlabel="Depth", title=title)
        panels[0].set_ylabel("L² error / std(f)")
        add_shared_legend(figure, columns=5)
