"""Serves an embedded ClickHouse: a line of JSON in, with SQL, and a line of JSON out, with rows or an error."""

import json
import sys

from chdb.session import Session

with Session(sys.argv[1]) as session:
    for line in sys.stdin:
        try:
            answer = {"rows": session.query(json.loads(line), "TabSeparated").bytes().decode()}
        except Exception as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)
