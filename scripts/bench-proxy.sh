# shellcheck shell=bash
# Compare the CPU that `proxy` and nginx take for a request, and weigh 10,000 that wait; an argument is the seconds
# shellcheck source=scripts/lib/serve.sh
source scripts/lib/serve.sh
need curl nginx-light python3 wrk
build_program
ulimit -n 20000
seconds=${1:-5}
token='Authorization: Bearer bot'
thread=/repos/o/r/issues/1/comments

start_server build/cao-sim serve bench/serve/unlimited.yaml
upstream=$url
for _ in {1..30}; do
  curl --silent --fail --noproxy '*' --header "$token" --data '{"body":"Done"}' --output /dev/null "$upstream$thread"
done

# No two requests in flight are equal, so none is coalesced. They come round again after so many.
cat >"$scratch/turns.lua" <<EOF
init = function(words) turns, sent = tonumber(words[1]), 0 end
request = function() sent = sent + 1 return wrk.format(nil, "$thread?per_page=50&n=" .. sent % turns) end
EOF

# measure TURNS: prints the latest server's nanoseconds of CPU a request.
measure() {
  local before result
  before=$(cpu_ticks)
  result=$(wrk --threads 1 --connections 16 --timeout 30s --duration "${seconds}s" --header "$token" \
    --script "$scratch/turns.lua" "$url" -- "$1")
  if grep -E 'Socket errors|Non-2xx' <<<"$result" >&2; then return 1; fi
  echo $((($(cpu_ticks) - before) * (1000000000 / $(getconf CLK_TCK)) / $(awk '/requests in/ { print $1 }' <<<"$result")))
}

cat >"$scratch/nginx.conf" <<EOF
daemon off; master_process off; pid $scratch/pid; events {}
http {
  access_log off;
  client_body_temp_path $scratch; proxy_temp_path $scratch; fastcgi_temp_path $scratch; uwsgi_temp_path $scratch;
  scgi_temp_path $scratch; keepalive_requests 1000000000;
  upstream github { server ${upstream#http://}; keepalive 32; keepalive_requests 1000000000; }
  server {
    listen 127.0.0.1:PORT;
    location / { proxy_pass http://github; proxy_http_version 1.1; proxy_set_header Connection ""; proxy_buffer_size 128k; proxy_buffers 8 128k; }
  }
}
EOF
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
sed -i "s/PORT/$port/" "$scratch/nginx.conf"
# shellcheck disable=SC2016
start_server sh -c 'echo "$0" && exec /usr/sbin/nginx -e stderr -c "$1"' "http://127.0.0.1:$port" "$scratch/nginx.conf"
curl --silent --fail --noproxy '*' --retry 5 --retry-connrefused --header "$token" --output /dev/null "$url$thread"
nginx=$(measure 1000000000)

start_server build/cao-sim proxy --upstream "$upstream" --policy \
  '{extends: adaptive, gap: none, budget: {rest_points: 100000000/m, requests: 100000000/s}}'
revalidated=$(measure 100)
new=$(measure 1000000000)

start_server build/cao-sim proxy --upstream "$upstream" --store "$scratch/store" --policy \
  '{extends: coordinated, gap: none, budget: {content_hour: 1/h}}'
megabytes=$(python3 bench/serve/waiting.py "$url" "$server_pid" 10000)

printf '%-32s %6d ns of CPU a request\n' nginx "$nginx" 'cao-sim proxy, a page it knows' "$revalidated" \
  'cao-sim proxy, a new page' "$new"
echo "10,000 waiting comments of 1 kB: $megabytes MB"
((revalidated <= 2 * nginx && new <= 2 * nginx && megabytes <= 200))
