# shellcheck shell=bash
# Installs and starts what .ci/run needs. Tools are kept between runs, by version.

golangci_version=v2.15.0
goreleaser_version=2.11.2
livekit_version=1.8.10
livekit_server_version=v1.13.5
speech_packages=(piper-tts==1.8.0 faster-whisper==1.2.1 safetensors==0.8.0)
rasa_versions=(3.21.0 3.22.0.dev1)
oapi_codegen_version=v2.9.0
datamodel_packages=(datamodel-code-generator==0.118.0 fastapi==0.170.9 pydantic==2.14.4 uvicorn==0.58.0)
node_version=22.22.3
redocly_version=2.83.0
uv_version=0.14.0
python_linters=(ruff==0.17.8 mypy==2.5.0)

tools=${XDG_CACHE_HOME:-$HOME/.cache}/disclosegen-ci

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install_tools() {
	local packages=(chromium curl espeak-ng fonts-dejavu-core gcc iproute2 nginx-light pgbouncer postgresql systemd)
	if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}" >/dev/null
	fi

	mkdir -p "$tools"
	[[ -x $tools/uv/bin/pip ]] || python3 -m venv "$tools/uv"
	"$tools/uv/bin/pip" install --quiet "uv==$uv_version"
	python_environment linters "${python_linters[@]}"
	local version
	for version in "${rasa_versions[@]}"; do
		python_environment "rasa-$version" "rasa-pro==$version" "twilio~=9.12.0"
	done
	export DISCLOSEGEN_RASA_PYTHON=$tools/rasa-${rasa_versions[0]}/bin/python
	python_environment livekit "livekit-agents==$livekit_version" "${speech_packages[@]}"
	export DISCLOSEGEN_LIVEKIT_PYTHON=$tools/livekit/bin/python
	install_audio

	local golangci=$tools/golangci-lint-$golangci_version goreleaser=$tools/goreleaser-$goreleaser_version
	[[ -x $golangci/golangci-lint ]] ||
		GOBIN=$golangci go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$golangci_version"
	[[ -x $goreleaser/bin/goreleaser ]] ||
		micromamba create --quiet --yes --prefix "$goreleaser" --channel conda-forge "goreleaser=$goreleaser_version"
	export PATH=$PATH:$goreleaser/bin
	export PATH=$golangci:$tools/linters/bin:$PATH
	install_openapi_tools
}

# Users run these on the OpenAPI file.
install_openapi_tools() {
	local oapi_codegen=$tools/oapi-codegen-$oapi_codegen_version node=$tools/node-$node_version redocly=$tools/redocly-$redocly_version
	[[ -x $oapi_codegen/oapi-codegen ]] ||
		GOBIN=$oapi_codegen go install "github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@$oapi_codegen_version"
	python_environment datamodel "${datamodel_packages[@]}"
	export DISCLOSEGEN_DATAMODEL_PYTHON=$tools/datamodel/bin/python
	[[ -x $node/bin/node ]] || micromamba create --quiet --yes --prefix "$node" --channel conda-forge "nodejs=$node_version"
	export PATH=$oapi_codegen:$node/bin:$redocly/node_modules/.bin:$PATH
	[[ -x $redocly/node_modules/.bin/redocly ]] || npm install --silent --prefix "$redocly" "@redocly/cli@$redocly_version"
}

install_audio() {
	local server=$tools/livekit-server-$livekit_server_version script=internal/test/livekit/testdata/audio/models.py
	export DISCLOSEGEN_LIVEKIT_SERVER=$server/server
	[[ -x $DISCLOSEGEN_LIVEKIT_SERVER ]] ||
		GOBIN=$server go install "github.com/livekit/livekit-server/cmd/server@$livekit_server_version"
	# The script pins the models, so its checksum is their version.
	DISCLOSEGEN_SPEECH_MODELS=$tools/speech-models-$(sha256sum "$script" | cut -c1-12)
	export DISCLOSEGEN_SPEECH_MODELS
	[[ -d $DISCLOSEGEN_SPEECH_MODELS ]] || "$DISCLOSEGEN_LIVEKIT_PYTHON" "$script" "$DISCLOSEGEN_SPEECH_MODELS"
}

python_environment() {
	local environment=$tools/$1
	shift
	[[ -x $environment/bin/python ]] || "$tools/uv/bin/uv" venv --quiet --python python3 "$environment"
	"$tools/uv/bin/uv" pip install --quiet --python "$environment/bin/python" "$@"
}

# PostgreSQL and PgBouncer refuse to run as root.
unprivileged() { if ((EUID == 0)); then (cd / && runuser -u postgres -- "$@"); else "$@"; fi; }

postgres() { unprivileged "$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)/$1" "${@:2}"; }

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

# start_postgres runs a throwaway server, and PgBouncer before it, on free loopback
# ports until the script ends.
start_postgres() {
	local port
	port=$(free_port)
	cluster=$(mktemp -d)
	((EUID != 0)) || chown postgres "$cluster"
	trap stop_postgres EXIT
	postgres initdb --pgdata "$cluster/data" --auth trust --username postgres >/dev/null
	postgres pg_ctl --pgdata "$cluster/data" --silent --log "$cluster/log" --wait \
		--options "-p $port -k $cluster -c listen_addresses=127.0.0.1" start
	export DISCLOSEGEN_POSTGRES_URL="postgres://postgres@127.0.0.1:$port/postgres?sslmode=disable"
	start_pgbouncer "$port"
}

# Its pool is small and taken in turn, so that clients keep changing sessions.
start_pgbouncer() {
	local port
	port=$(free_port)
	echo '"postgres" ""' | unprivileged tee "$cluster/users" >/dev/null
	unprivileged tee "$cluster/pgbouncer.ini" >/dev/null <<-END
		[databases]
		* = host=127.0.0.1 port=$1
		[pgbouncer]
		listen_addr = 127.0.0.1
		listen_port = $port
		unix_socket_dir = $cluster
		auth_type = trust
		auth_file = $cluster/users
		pool_mode = transaction
		default_pool_size = 3
		server_round_robin = 1
		logfile = $cluster/pgbouncer.log
		pidfile = $cluster/pgbouncer.pid
	END
	unprivileged /usr/sbin/pgbouncer --daemon --quiet "$cluster/pgbouncer.ini"
	export DISCLOSEGEN_PGBOUNCER_URL="postgres://postgres@127.0.0.1:$port/postgres?sslmode=disable"
}

stop_postgres() {
	[[ ! -f $cluster/pgbouncer.pid ]] || kill "$(<"$cluster/pgbouncer.pid")" || true
	postgres pg_ctl --pgdata "$cluster/data" --silent --mode immediate stop
	rm -rf "$cluster"
}
