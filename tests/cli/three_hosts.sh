#!/usr/bin/env bash
# Runs its arguments on four ranks over three hosts, joined by TCP, and prints the bytes that each host's
# interface sent on standard error. To be started in new network, mount and PID namespaces.
set -euo pipefail

mount -t tmpfs tmpfs /run
ip link set lo up
ip link add switch type bridge
ip address add 10.0.0.254/24 dev switch
ip link set switch up
for host in 1 2 3; do
  ip netns add "10.0.0.$host"
  ip link add "port$host" type veth peer name wire netns "10.0.0.$host"
  ip link set "port$host" master switch up
  ip -n "10.0.0.$host" address add "10.0.0.$host/24" dev wire
  ip -n "10.0.0.$host" link set wire up
  ip -n "10.0.0.$host" link set lo up
done

# In place of ssh.
cat >/run/enter <<'ENTER'
#!/bin/sh
host=$1
shift
exec ip netns exec "$host" unshare --uts sh -c "hostname host${host##*.}; $*"
ENTER
chmod +x /run/enter

mpirun --host 10.0.0.1:2,10.0.0.2,10.0.0.3 -n 4 --bind-to none --mca plm_rsh_agent /run/enter \
  --mca btl self,tcp --mca btl_tcp_if_include 10.0.0.0/24 --mca oob_tcp_if_include 10.0.0.0/24 \
  --mca mpi_yield_when_idle 1 "$@"
for host in 1 2 3; do
  ip netns exec "10.0.0.$host" cat /sys/class/net/wire/statistics/tx_bytes >&2
done
