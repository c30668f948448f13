"""Every limit on input, in one place. The manual's table of limits is built from this file."""

MB = 1024 * 1024

#: Bytes in one response or built file, after decompression.
RESPONSE_BYTES = 128 * MB
#: Bytes in one HTML page.
HTML_BYTES = 16 * MB
#: Elements nested inside each other in one HTML page.
MARKUP_DEPTH = 1000
#: Bytes in one llms.txt.
INDEX_BYTES = 16 * MB
#: Bytes in one sitemap after decompression, as the sitemap protocol has it.
SITEMAP_BYTES = 50 * MB
#: Bytes of robots.txt that are read. RFC 9309 asks for at least 500 KiB.
ROBOTS_BYTES = 1 * MB
#: Bytes in a file that the user gives: questions, tasks, config, labels or a site list.
USER_FILE_BYTES = 64 * MB
#: Characters in one URL.
URL_CHARS = 4096
#: Pages measured when `--max-pages` is not given. A larger site is sampled.
DEFAULT_PAGES = 10_000
#: The largest `--max-pages`.
PAGES = 100_000
#: Sitemap files read for one site.
SITEMAPS = 200
#: Levels of sitemap index above a sitemap.
SITEMAP_DEPTH = 3
#: Languages and versions that are opened to tell them apart, or to look for their own llms.txt.
EDITIONS = 40
#: Addresses that a result names for one reason why they were left out. All are counted.
LEFT_OUT_NAMED = 10_000
#: Numbered parts of one llms-full.txt.
BUNDLE_PARTS = 200
#: Child indexes read for one site.
CHILD_INDEXES = 1000
#: Levels of child index below llms.txt.
INDEX_DEPTH = 5
#: Redirects and meta refreshes followed from one URL.
REDIRECTS = 10
#: Seconds for one request, body included.
REQUEST_SECONDS = 60
#: The longest `Retry-After` that is waited for, in seconds.
RETRY_AFTER_SECONDS = 60
#: Addresses followed that differ only in their query string. Listed ones are always fetched.
QUERY_VARIANTS = 25
#: Compressed bytes held for one site.
SNAPSHOT_BYTES = 2048 * MB
#: Collections nested inside each other in a user's YAML.
YAML_DEPTH = 64
#: Values in a user's YAML, with its aliases expanded.
YAML_VALUES = 1_000_000
#: Sites in one study's list.
STUDY_SITES = 2_000_000
#: Records in one WARC file.
WARC_RECORDS = 2_000_000
#: Bytes in a folder or WARC file that is sent to a Dask worker.
PARCEL_BYTES = 1024 * MB
#: Memory for one site's process in a study.
SITE_MEMORY_BYTES = 4096 * MB
#: Memory for all the processes of one attempt at a task, unless `--sandbox-memory` says otherwise.
SANDBOX_MEMORY_BYTES = 4096 * MB
#: Its processes and threads, unless `--sandbox-processes` says otherwise.
SANDBOX_PROCESSES = 2048
#: Its files, unless `--sandbox-disk` says otherwise.
SANDBOX_DISK_BYTES = 10_240 * MB
#: Bytes in a result file that is read back.
RESULT_BYTES = 1024 * MB
#: Line ends, brackets and other marks in one Markdown text that is parsed. An entry has five or so.
MARKDOWN_MARKS = 600_000
#: Trials or sites under way at once.
WORKERS = 256
#: The largest `--repeat`.
REPEATS = 1000
#: Tools of one MCP server. No provider takes more than 128, and an agent has a few of its own.
MCP_TOOLS = 120
#: Seconds for one reply from a model.
REPLY_SECONDS = 600
#: Bytes in one reply from a model, as it is sent.
REPLY_BYTES = 4 * MB
#: Characters in one line of an access log. A longer line is counted as unreadable.
LOG_LINE_CHARS = 1 * MB
#: Characters of a logged path that are kept.
LOG_PATH_CHARS = 300
#: Rows in each list that `logs` gives, such as clients or missing addresses. Totals count all.
LOG_ROWS = 1000
#: Addresses in a log that are matched to pages, most asked for first.
LOG_PATHS = 50_000
#: Tokens in one reply from a model, reasoning included, unless `--reply-tokens` says otherwise.
REPLY_TOKENS = 16_000
