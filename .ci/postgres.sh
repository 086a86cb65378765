# shellcheck shell=bash
# A scratch PostgreSQL on loopback that lasts until the script ends.

# PostgreSQL refuses to run as root.
as_postgres() {
  if ((EUID == 0)); then
    (cd / && setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups "$@")
  else
    "$@"
  fi
}

stop_postgres() {
  as_postgres pg_ctl stop --silent --pgdata "$postgres/data" --mode immediate || true
  rm -rf "$postgres"
}

# Exports FOIL_TEST_POSTGRES, a connection URL for psql.
start_postgres() {
  local password port
  password=$(node -p 'crypto.randomUUID()')
  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })')
  postgres=$(mktemp -d /tmp/foil-postgres.XXXXXX)
  trap stop_postgres EXIT
  echo "$password" >"$postgres/password"
  ((EUID != 0)) || chown -R nobody "$postgres"

  as_postgres initdb --pgdata "$postgres/data" --username foil --pwfile "$postgres/password" \
    --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync >/dev/null
  as_postgres pg_ctl start --silent --wait --timeout 300 --pgdata "$postgres/data" --log "$postgres/log" \
    --options "-h 127.0.0.1 -p $port -k $postgres -c fsync=off" || die "$(<"$postgres/log")"
  export FOIL_TEST_POSTGRES=postgresql://foil:$password@127.0.0.1:$port/postgres
}
