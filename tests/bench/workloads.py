"""The timed workloads: an input, the mrtool call, and each peer's best way to the same rows.

In the peers' texts {i} is the input's path. A peer that cannot do a job has None.
"""

from dataclasses import dataclass, replace

MILLION = 1_000_000


@dataclass(frozen=True)
class Workload:
    data: tuple[str, int, int]  # the generator's shape, rows and keys
    mrtool: str
    duckdb: str | None
    polars: str | None
    form: str = "tsv"  # or csv, jsonl, or parts: the same rows in any of several files
    is_piped: bool = False  # in and out
    files: int = 1  # the input is a folder of so many


def table(columns: str, separator: str = ",", options: str = "header=false, quote=''") -> str:
    """DuckDB reading with the schema given, so that it spends nothing on guessing."""
    schema = ",".join("{}:'{}'".format(*column.split()) for column in columns.split(","))
    return f"read_csv('{{i}}', auto_detect=false, delim='{separator}', {options}, columns={{{schema}}})"


def sma(data, windows=(20,), kind="Date", sources=None, times="t") -> Workload:
    duckdb, polars = sources or (
        table(f"k VARCHAR,t {'DATE' if kind == 'Date' else 'TIMESTAMP'},v DOUBLE"),
        f"csv(k=pl.Categorical, t=pl.{kind}, v=pl.Float64)",
    )
    # Over one series, a window with no partition is the faster plan.
    over = ".over('k')" if data[2] > 1 else ""
    sql = ", ".join(f"avg(v) OVER (PARTITION BY k ORDER BY {times} ROWS {n - 1} PRECEDING)" for n in windows)
    means = ", ".join(f"w{n}=pl.col('v').rolling_mean({n}, min_samples=1){over}" for n in windows)
    order = ", ".join(repr(name) for name in ["k", *times.split(",")])
    return Workload(
        data,
        "sma -w " + ",".join(map(str, windows)),
        f"SELECT k, {times}, {sql} FROM {duckdb} ORDER BY k, {times}",
        f"{polars}.sort({order}).select({order}, {means})",
    )


def keyed_mean(shape: str, rows: int, keys: int) -> Workload:
    return Workload(
        (shape, rows, keys),
        "mean -k 1 -v 2",
        f"SELECT k, avg(v) FROM {table('k VARCHAR,v DOUBLE')} GROUP BY k ORDER BY k",
        "csv(k=pl.String, v=pl.Float64).group_by('k').agg(pl.col('v').mean()).sort('k')",
    )


def bare(job: str, shape: str, rows: int, keys: int = 1) -> Workload:
    sql_type, polars_type = ("DOUBLE", "Float64") if shape == "doubles" else ("BIGINT", "Int64")
    source = table(f"v {sql_type}")
    return Workload(
        (shape, rows, keys),
        job,
        f"SELECT avg(v) FROM {source}" if job == "mean" else f"SELECT v FROM {source} ORDER BY v",
        f"csv(v=pl.{polars_type})" + (".mean()" if job == "mean" else ".sort('v')"),
    )


TRAFFIC = "a VARCHAR,k VARCHAR,c VARCHAR,d VARCHAR,e VARCHAR,f VARCHAR,g INT,h INT,u BIGINT,w BIGINT,s INT"
VERSIONS = "d INT,n VARCHAR,g VARCHAR,h INT,s VARCHAR,v VARCHAR,c VARCHAR"

CORE = {
    "sma-shuffled": sma(("prices-shuffled", 10 * MILLION, 5000)),
    "sma-daily": sma(("prices-daily", 10 * MILLION, 5000)),
    "sma-one-series": sma(("series", 10 * MILLION, 1), kind="Datetime('ms')"),
    "minmax-count": Workload(
        ("comments", 2 * MILLION, 300_000),
        "minmax-count -q",
        "SELECT k, min(t), max(t), count(*) FROM (SELECT regexp_extract(l, ' UserId=\"([^\"]*)', 1) k,"
        f" substr(l, strpos(l, ' CreationDate=\"') + 15, 23) t FROM {table('l VARCHAR', chr(1))})"
        " WHERE k <> '' GROUP BY k ORDER BY k",
        "csv('\\x01', l=pl.String).select(k=pl.col('l').str.extract(' UserId=\"([^\"]*)'),"
        " t=pl.col('l').str.extract(' CreationDate=\"([^\"]*)')).drop_nulls().group_by('k')"
        ".agg(a=pl.col('t').min(), b=pl.col('t').max(), n=pl.len()).sort('k')",
    ),
    "mean": bare("mean", "integers", 20 * MILLION),
    "mean-few-keys": keyed_mean("readings", 20 * MILLION, 400),
    "mean-many-keys": keyed_mean("readings", 10 * MILLION, 3 * MILLION),
    "range-sort": bare("range-sort", "integers", 20 * MILLION),
    "traffic-sum": Workload(
        ("traffic", 5 * MILLION, 500_000),
        "traffic-sum",
        f"SELECT k, sum(u), sum(w), sum(u) + sum(w) FROM {table(TRAFFIC, chr(9))} GROUP BY k ORDER BY k",
        "csv('\\t', **dict.fromkeys('akcdefgh', pl.String), u=pl.Int64, w=pl.Int64, s=pl.String).group_by('k')"
        ".agg(pl.col('u').sum(), pl.col('w').sum()).with_columns(t=pl.col('u') + pl.col('w')).sort('k')",
    ),
    "version-diff": Workload(
        ("versions", 5 * MILLION, 200_000),
        "version-diff",
        f"SELECT *, nullif(lag(v) OVER (PARTITION BY n ORDER BY d, h), v) FROM {table(VERSIONS)} ORDER BY n, d, h",
        "csv(d=pl.Int32, n=pl.String, g=pl.String, h=pl.Int32, s=pl.String, v=pl.String, c=pl.String)"
        ".sort('n', 'd', 'h').with_columns(p=pl.when((pl.col('n') == pl.col('n').shift())"
        " & (pl.col('v') != pl.col('v').shift())).then(pl.col('v').shift()))",
    ),
}

PRICES = ("prices-shuffled", 5 * MILLION, 2000)
SERIES = ("series", 5 * MILLION, 1)
SALES = table("a VARCHAR,b VARCHAR,c VARCHAR,v DOUBLE")
POLARS_SALES = "csv(a=pl.String, b=pl.String, c=pl.String, v=pl.Float64)"
EXPORT = (
    table(
        "k VARCHAR,n VARCHAR,t DATE,o DOUBLE,h DOUBLE,l DOUBLE,v DOUBLE,q BIGINT",
        options="header=true, quote='\"', dateformat='%m/%d/%Y'",
    ),
    "pl.scan_csv('{i}', schema=dict(k=pl.Categorical, n=pl.String, t=pl.String, o=pl.Float64, h=pl.Float64,"
    " l=pl.Float64, v=pl.Float64, q=pl.Int64)).with_columns(pl.col('t').str.to_date('%m/%d/%Y'))",
)
FAULTY = (
    table("k VARCHAR,t DATE,v DOUBLE", options="header=false, quote='', ignore_errors=true"),
    "csv(ignore_errors=True, k=pl.Categorical, t=pl.Date, v=pl.Float64).drop_nulls()",
)
GAPPY = table("k VARCHAR,v DOUBLE", options="header=false, quote='', nullstr='NA'")
TICKS = (table("k VARCHAR,t DATE,c TIME,v DOUBLE"), "csv(k=pl.Categorical, t=pl.Date, c=pl.Time, v=pl.Float64)")
BARS = ("bars", 4 * MILLION, 500)
BAR_TABLE = table("k VARCHAR,t BIGINT,o DOUBLE,h DOUBLE,l DOUBLE,c DOUBLE")
POLARS_BARS = "csv(k=pl.Categorical, t=pl.Int64, **dict.fromkeys('ohlc', pl.Float64))"
FEW_VALUES = ("few-values", 20 * MILLION, 1000)
PLAIN_SMA = sma(PRICES)


def with_flags(workload: Workload, flags: str, **changes) -> Workload:
    return replace(workload, mrtool=f"{workload.mrtool} {flags}", **changes)


WIDE = {
    "sma-wide-export": sma(("export", 2 * MILLION, 1000), sources=EXPORT),
    "sma-date-and-clock": with_flags(sma(("ticks", 5 * MILLION, 200), sources=TICKS, times="t,c"), "-k 1 -t 2,3 -v 4"),
    "sma-epochs-four-values": Workload(
        BARS,
        "sma -w 20 -k 1 -t 2 -v 3,4,5,6",
        f"SELECT k, t, {', '.join(f'avg({v}) OVER w' for v in 'ohlc')} FROM {BAR_TABLE}"
        " WINDOW w AS (PARTITION BY k ORDER BY t ROWS 19 PRECEDING) ORDER BY k, t",
        f"{POLARS_BARS}.sort('k', 't').with_columns(pl.col(*'ohlc').rolling_mean(20, min_samples=1).over('k'))",
    ),
    "sma-two-rows-a-key": sma(("prices-shuffled", 5 * MILLION, 2_500_000)),
    "sma-window-200": sma(PRICES, (200,)),
    "sma-window-100000": sma(SERIES, (100_000,), kind="Datetime('ms')"),
    "sma-three-windows": sma(PRICES, (5, 20, 60)),
    "sma-span": Workload(
        PRICES,
        "sma -w 30d",
        "SELECT k, t, avg(v) OVER (PARTITION BY k ORDER BY t RANGE INTERVAL 29 DAYS PRECEDING)"
        f" FROM {table('k VARCHAR,t DATE,v DOUBLE')} ORDER BY k, t",
        "csv(k=pl.Categorical, t=pl.Date, v=pl.Float64).sort('k', 't')"
        ".with_columns(pl.col('v').rolling_mean_by('t', '30d').over('k'))",
    ),
    "sma-pipes": replace(PLAIN_SMA, is_piped=True),
    "sma-to-csv": with_flags(PLAIN_SMA, "--to csv", form="csv"),
    "sma-to-jsonl": with_flags(PLAIN_SMA, "--to jsonl", form="jsonl"),
    "sma-to-kv": with_flags(PLAIN_SMA, "--to kv"),
    "sma-to-table": with_flags(PLAIN_SMA, "--to table"),
    "sma-out-dir": with_flags(PLAIN_SMA, "--parts 8", form="parts"),
    "sma-skip-bad": with_flags(sma(("prices-faulty", 5 * MILLION, 2000), sources=FAULTY), "-q --skip-bad"),
    "sma-5000-files": replace(PLAIN_SMA, files=5000),
    "sma-small-file": sma(("prices-shuffled", 100_000, 50)),
    "mean-exponents": keyed_mean("exponents", 10 * MILLION, 400),
    "mean-mixed-scales": keyed_mean("mixed-scales", 10 * MILLION, 400),
    "mean-17-digits": bare("mean", "doubles", 10 * MILLION),
    "mean-long-keys": keyed_mean("addresses", 5 * MILLION, 200_000),
    "mean-uuid-keys": keyed_mean("sessions", 5 * MILLION, MILLION),
    "mean-four-values": Workload(
        BARS,
        "mean -k 1 -v 3,4,5,6",
        f"SELECT k, avg(o), avg(h), avg(l), avg(c) FROM {BAR_TABLE} GROUP BY k ORDER BY k",
        f"{POLARS_BARS}.group_by('k').agg(pl.col(*'ohlc').mean()).sort('k')",
    ),
    "mean-two-rows-a-key": keyed_mean("readings", 5 * MILLION, 3 * MILLION),
    "mean-hot-key": keyed_mean("hot-readings", 20 * MILLION, 100_000),
    "mean-integer-keys": Workload(
        ("quantities", 10 * MILLION, 200_000),
        "mean -k 1 -v 2",
        f"SELECT k::VARCHAR c, avg(v) FROM {table('k BIGINT,v BIGINT')} GROUP BY k ORDER BY c",
        "csv(k=pl.Int64, v=pl.Int64).group_by('k').mean().with_columns(pl.col('k').cast(pl.String)).sort('k')",
    ),
    "mean-with-gaps": Workload(
        ("gappy-readings", 10 * MILLION, 400),
        "mean -q -k 1 -v 2",
        f"SELECT k, avg(v) FROM {GAPPY} GROUP BY k ORDER BY k",
        "csv(null_values='NA', k=pl.String, v=pl.Float64).group_by('k').mean().sort('k')",
    ),
    "mean-composite-key": Workload(
        ("sales", 10 * MILLION, 50_000),
        "mean -k 1,2 -v 4",
        f"SELECT a, b, avg(v) FROM {SALES} GROUP BY a, b ORDER BY a, b",
        f"{POLARS_SALES}.group_by('a', 'b').agg(pl.col('v').mean()).sort('a', 'b')",
    ),
    "mean-pipes": replace(keyed_mean("readings", 20 * MILLION, 400), is_piped=True),
    "minmax-numbers": Workload(
        ("readings", 20 * MILLION, 400),
        "minmax-count",
        f"SELECT k, min(v), max(v), count(*) FROM {table('k VARCHAR,v DOUBLE')} GROUP BY k ORDER BY k",
        "csv(k=pl.String, v=pl.Float64).group_by('k').agg(a=pl.col('v').min(), b=pl.col('v').max(), n=pl.len())"
        ".sort('k')",
    ),
    "sort-sorted": bare("range-sort", "ascending", 20 * MILLION),
    "sort-reversed": bare("range-sort", "descending", 20 * MILLION),
    "sort-all-equal": bare("range-sort", "few-values", 20 * MILLION),
    "sort-few-values": bare("range-sort", *FEW_VALUES),
    "sort-unique": Workload(
        FEW_VALUES,
        "range-sort -u",
        f"SELECT DISTINCT v FROM {table('v BIGINT')} ORDER BY v",
        "csv(v=pl.Int64).unique().sort('v')",
    ),
    "sort-17-digits": bare("range-sort", "doubles", 10 * MILLION),
    "sort-whole-rows": Workload(
        ("sales", 5 * MILLION, 50_000),
        "range-sort -v 4",
        None,  # a plain ORDER BY does not promise ties in input order
        f"{POLARS_SALES}.sort('v', maintain_order=True)",
    ),
}


PRICE_TABLE = table("k VARCHAR,t DATE,v DOUBLE")
POLARS_PRICES = "csv(k=pl.Categorical, t=pl.Date, v=pl.Float64).sort('k', 't')"
READINGS = ("readings", 10 * MILLION, 400)
RETURNS = ("returns", 5 * MILLION, 500)


def moving(flags: str, sql: list[str], polars: list[str], frame: str = "ROWS 19 PRECEDING") -> Workload:
    """Each of `polars` is a method of the value's column."""
    cells = ", ".join(f"{call} OVER (PARTITION BY k ORDER BY t {frame})" for call in sql)
    columns = ", ".join(f"c{n}=pl.col('v').{call}.over('k')" for n, call in enumerate(polars))
    return Workload(
        PRICES,
        f"sma {flags}",
        f"SELECT k, t, {cells} FROM {PRICE_TABLE} ORDER BY k, t" if sql else None,
        f"{POLARS_PRICES}.select('k', 't', {columns})",
    )


def grouped(data: tuple[str, int, int], aggregates: str, sql: str, polars: list[str]) -> Workload:
    columns = ", ".join(f"c{n}=pl.col('v').{call}" for n, call in enumerate(polars))
    return Workload(
        data,
        f"summary -k 1 -v 2 -a {aggregates}",
        f"SELECT k, {sql} FROM {table('k VARCHAR,v DOUBLE')} GROUP BY k ORDER BY k",
        f"csv(k=pl.String, v=pl.Float64).group_by('k').agg({columns}).sort('k')",
    )


def percentiles(data: tuple[str, int, int], percents=(50, 95, 99)) -> Workload:
    ranks = [percent / 100 for percent in percents]
    sql = ", ".join(f"quantile_cont(v, {ranks})[{n + 1}]" for n in range(len(ranks)))
    names = ",".join(f"p{percent}" for percent in percents)
    return grouped(data, names, sql, [f"quantile({rank}, 'linear')" for rank in ranks])


def median(data: tuple[str, int, int]) -> Workload:
    return Workload(
        data, "summary -v 1 -a median", f"SELECT median(v) FROM {table('v BIGINT')}", "csv(v=pl.Int64).median()"
    )


ACCESS = table(
    "c VARCHAR,i VARCHAR,u VARCHAR,t VARCHAR,z VARCHAR,r VARCHAR,s INT,b BIGINT,f VARCHAR,a VARCHAR",
    " ",
    "header=false, quote='\"'",
)
POLARS_ACCESS = (
    "pl.scan_csv('{i}', has_header=False, separator=' ', schema=dict(**dict.fromkeys('ciutzr', pl.String),"
    " s=pl.Int32, b=pl.Int64, f=pl.String, a=pl.String))"
)
BANDS = moving(
    "-w 20 -a mean,pstdev",
    ["avg(v)", "stddev_pop(v)"],
    ["rolling_mean(20, min_samples=1)", "rolling_std(20, min_samples=1, ddof=0)"],
)
SPREAD = grouped(
    READINGS,
    "count,sum,min,max,stdev",
    "count(v), sum(v), min(v), max(v), stddev(v)",
    ["count()", "sum()", "min()", "max()", "std()"],
)

ANALYSIS = {
    "moving-bands": BANDS,
    "moving-bands-pipes": replace(BANDS, is_piped=True),
    "moving-bands-17-digits": replace(BANDS, data=RETURNS),
    "moving-extremes": moving(
        "-w 20 -a min,max", ["min(v)", "max(v)"], ["rolling_min(20, min_samples=1)", "rolling_max(20, min_samples=1)"]
    ),
    "moving-median-250": moving(
        "-w 250 -a median", ["median(v)"], ["rolling_median(250, min_samples=1)"], "ROWS 249 PRECEDING"
    ),
    "moving-median-20001": replace(
        moving("-w 20001 -a median", ["median(v)"], ["rolling_median(20001, min_samples=1)"], "ROWS 20000 PRECEDING"),
        data=("prices-daily", 3 * MILLION, 20),
    ),
    "moving-ema": moving("-w 20 -a ema", [], ["ewm_mean(span=20, adjust=False)"]),
    "moving-centred": moving(
        "-w 21 --center",
        ["avg(v)"],
        ["rolling_mean(21, min_samples=1, center=True)"],
        "ROWS BETWEEN 10 PRECEDING AND 10 FOLLOWING",
    ),
    "moving-months": moving("-w 3mo -a max", [], ["rolling_max_by('t', '3mo')"]),
    "summary": SPREAD,
    "summary-pipes": replace(SPREAD, is_piped=True),
    "summary-17-digits": Workload(
        RETURNS,
        "summary -k 1 -v 3 -a min,max,stdev",
        f"SELECT k, min(v), max(v), stddev(v) FROM {PRICE_TABLE} GROUP BY k ORDER BY k",
        "csv(k=pl.String, t=pl.String, v=pl.Float64).group_by('k')"
        ".agg(a=pl.col('v').min(), b=pl.col('v').max(), c=pl.col('v').std()).sort('k')",
    ),
    "percentiles": percentiles(READINGS),
    "percentiles-many-keys": percentiles(("readings", 5 * MILLION, 500_000)),
    "percentiles-hot-key": percentiles(("hot-readings", 10 * MILLION, 100_000)),
    "percentiles-one-key": percentiles(("readings", 10 * MILLION, 1)),
    "percentiles-nineteen": percentiles(READINGS, range(5, 100, 5)),
    "median-few-values": median(FEW_VALUES),
    "median-all-different": median(("integers", 20 * MILLION, 1)),
    "distinct": grouped(READINGS, "distinct", "count(DISTINCT v)", ["n_unique()"]),
    "distinct-long-keys": grouped(("addresses", 5 * MILLION, 200_000), "distinct", "count(DISTINCT v)", ["n_unique()"]),
    "monthly-bars": Workload(
        PRICES,
        "summary -k 1,2:month -t 2 -v 3 -a first,max,min,last",
        "SELECT k, strftime(m, '%Y-%m'), a, b, c, d FROM (SELECT k, date_trunc('month', t) m, arg_min(v, t) a,"
        f" max(v) b, min(v) c, arg_max(v, t) d FROM {PRICE_TABLE} GROUP BY k, m) ORDER BY k, m",
        f"{POLARS_PRICES}.group_by('k', m=pl.col('t').dt.truncate('1mo'), maintain_order=True)"
        ".agg(a=pl.col('v').first(), b=pl.col('v').max(), c=pl.col('v').min(), d=pl.col('v').last())"
        ".with_columns(pl.col('m').dt.strftime('%Y-%m'))",
    ),
    "where": Workload(
        READINGS,
        "mean -k 1 -v 2 --where 2>500",
        f"SELECT k, avg(v) FROM {table('k VARCHAR,v DOUBLE')} WHERE v > 500 GROUP BY k ORDER BY k",
        "csv(k=pl.String, v=pl.Float64).filter(pl.col('v') > 500).group_by('k').agg(pl.col('v').mean()).sort('k')",
    ),
    "top": Workload(
        ("integers", 20 * MILLION, 1),
        "range-sort -r --top 100",
        f"SELECT v FROM {table('v BIGINT')} ORDER BY v DESC LIMIT 100",
        "csv(v=pl.Int64).sort('v', descending=True).head(100)",
    ),
    "access-clients": Workload(
        ("access", 3 * MILLION, 100_000),
        "summary -k client -v bytes -a count,sum",
        f"SELECT c, count(b), sum(b) FROM {ACCESS} GROUP BY c ORDER BY c",
        f"{POLARS_ACCESS}.group_by('c').agg(n=pl.len(), b=pl.col('b').sum()).sort('c')",
    ),
    "access-hours": Workload(
        ("access", 3 * MILLION, 100_000),
        "mean -k time:hour -v status>=500",
        "SELECT strftime(h, '%Y-%m-%dT%H:%M+00:00'), e"
        " FROM (SELECT date_trunc('hour', strptime(t, '[%d/%b/%Y:%H:%M:%S')) h,"
        f" avg((s >= 500)::INT) e FROM {ACCESS} GROUP BY h) ORDER BY h",
        f"{POLARS_ACCESS}.group_by(pl.col('t').str.to_datetime('[%d/%b/%Y:%H:%M:%S').dt.truncate('1h'))"
        ".agg((pl.col('s') >= 500).mean()).sort('t').with_columns(pl.col('t').dt.strftime('%Y-%m-%dT%H:%M+00:00'))",
    ),
    "json-wide": Workload(
        ("wide-events", MILLION // 2, 1000),
        "mean -k host -v metric_21",
        "SELECT host, avg(metric_21) FROM read_ndjson('{i}', columns={host:'VARCHAR', metric_21:'DOUBLE'})"
        " GROUP BY host ORDER BY host",
        "pl.scan_ndjson('{i}', schema=dict(host=pl.String, metric_21=pl.Float64)).group_by('host').mean().sort('host')",
    ),
    "json-routes": Workload(
        ("events", 2 * MILLION, 100_000),
        "summary -k req.route -v ms -a median --where level=info",
        "SELECT req.route k, median(ms) FROM read_ndjson('{i}', columns={level:'VARCHAR', req:'STRUCT(route VARCHAR)',"
        " ms:'DOUBLE'}) WHERE level = 'info' GROUP BY k ORDER BY k",
        "pl.scan_ndjson('{i}', schema=dict(level=pl.String, req=pl.Struct(dict(route=pl.String)), ms=pl.Float64))"
        ".filter(level='info').group_by(pl.col('req').struct.field('route')).agg(pl.col('ms').median()).sort('route')",
    ),
}
