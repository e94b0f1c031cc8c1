#!/bin/bash
# Usage, from the root: cli/tests/slurm.sh COMMAND
# Starts a one-node Slurm with a network of its own, and checks that it gives what local runs give.
set -euo pipefail

if [ $# = 1 ]; then
    as_root=()
    if [ "$(id -u)" -ne 0 ]; then as_root=(sudo --non-interactive); fi
    top=$(mktemp -d)
    trap '"${as_root[@]}" rm -rf "$top"' EXIT
    # The new set of process numbers ends every daemon and job along with this script.
    "${as_root[@]}" unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$(realpath "$1")" "$top"
    exit
fi

emuq=$1 top=$2
trap '[ $? = 0 ] || tail -n 20 "$top"/*.txt' EXIT
chmod 755 "$top"
cd "$top"

wait_for() {
    local end=$((SECONDS + 90))
    while ((SECONDS < end)); do
        if "$@"; then return; fi
        sleep 0.2
    done
    echo "gave up waiting for: $*" && return 1
}
is_idle() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
is_empty() { [ -z "$(squeue --noheader)" ]; }
fails_with() {
    if "${@:2}" 2>error.txt; then echo "no error from: ${*:2}" && return 1; fi
    grep -q -- "$1" error.txt
}

hostname localhost
ip link set lo up
# Names are not looked up on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
export SLURM_CONF=$top/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$top/munge.sock
StateSaveLocation=$top/state
SlurmdSpoolDir=$top/spool
SlurmctldPidFile=$top/slurmctld.pid
SlurmdPidFile=$top/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MaxArraySize=4
NodeName=localhost NodeAddr=127.0.0.1 CPUs=12
PartitionName=main Nodes=ALL Default=YES State=UP
END
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --force --key-file munge.key --socket "$top/munge.sock" \
    --pid-file "$top/munged.pid" --seed-file "$top/munge.seed" >munged.txt 2>&1 &
wait_for test -S munge.sock
slurmctld -D >slurmctld.txt 2>&1 &
slurmd -D >slurmd.txt 2>&1 &

# A shell or Slurm would act on every one of these characters.
work="$top/it's a \"study\" \$HOME; 100%j"
mkdir "$work"
cat >"$work/model.sh" <<'END'
#!/bin/sh
echo "$EMUQ_RUN ${SLURM_JOB_PARTITION-here} ${MARK-}" >>../../started
if [ "$EMUQ_RUN" = 2 ]; then exit 3; fi
if [ "$EMUQ_RUN" = 3 ] && [ -e ../../../hold ]; then
    echo $$ >../../sleeper
    echo "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" >../../held
    exec sleep 600
fi
awk -v x="$1" 'BEGIN { print "y =", x * x }'
END
chmod +x "$work/model.sh"
echo 'export MARK=set-up' >"$work/setup.sh"
cat >"$work/study.toml" <<'END'
waves = 2
runs_per_wave = 9
stop_early = false
[simulator]
command = ["./model.sh", "{{=x; 'a' $b}}"]
[inputs]
"=x; 'a' $b" = { range = [0, 1] }
[targets]
y = { value = 0.25, sd = 0.02 }
[slurm]
options = ["--time=5", "--comment=it's $HOME; a comment"]
setup = ["source setup.sh"]
END
match() { "$emuq" match "$work/${file-study}.toml" --out "$work/$1" "${@:2}" >>match.txt; }
has_state() { "$emuq" status "$work/$1" | grep -q "^state: $2"; }
cancel_held() {
    wait_for test -s "$work/$1/held"
    scancel "$(cat "$work/$1/held")"
    rm "$work/$1/held"
}
match local --local 2>>match.txt
wait_for is_idle

echo 'Submit and leave, with a cancelled task'
touch "$work/hold"
match left --no-wait 2>first.txt
test "$(grep -o 'submitted [0-9]*' first.txt | paste -sd ' ')" = 'submitted 4 submitted 4 submitted 1'
wait_for has_state left 'waiting for 1 '
squeue --noheader --format=%k | grep -qF "it's \$HOME; a comment"
SQUEUE_STATES=PENDING match left --no-wait 2>second.txt
test "$(grep -c submitted second.txt)" = 0
fails_with 'still with Slurm' match left --local
rm "$work/hold"
cancel_held left
wait_for is_empty
wait_for test ! -e "/proc/$(cat "$work/left/sleeper")/cwd"
match left --no-wait 2>third.txt
grep -q 'lost run 3;' third.txt
match left 2>>match.txt
cmp "$work/local/runs.csv" "$work/left/runs.csv"
# The cancelled run was made twice, and the one whose model failed was not.
test "$(cut -d ' ' -f 1 "$work/left/started" | sort | uniq -d)" = 3
test "$(grep -c ' main set-up$' "$work/left/started")" = 19
has_state left finished

echo 'Killed while it submits and waits'
for pause in 0.02 0.04 0.06 0.1 0.2 0.5 1; do
    timeout --foreground --signal=KILL $pause "$emuq" -q match "$work/study.toml" -o "$work/killed" >>match.txt || true
done
match killed 2>>match.txt
cmp "$work/local/runs.csv" "$work/killed/runs.csv"
test "$(wc -l <"$work/killed/started")" = 18

echo 'ABC-SMC, begun here and finished by Slurm'
cat >"$work/abc.toml" <<'END'
draws = 20
tolerance = 0.1
budget = 202
predictive = 0
END
sed -n '/^\[simulator/,$ { s/, sd = 0.02//; p }' "$work/study.toml" >>"$work/abc.toml"
abc() { "$emuq" abc "$work/abc.toml" --out "$work/$1" "${@:2}" 2>>match.txt; }
abc sampled --local >abc.txt
cp -r "$work/sampled" "$work/queued"
# Slurm is slow to start a task, so it gets only three more of the sampler's runs, and two checks.
sed -i 's/^budget = 202/budget = 205/; s/^predictive = 0/predictive = 2/' "$work/abc.toml"
abc sampled --local >abc.txt
test -z "$(abc queued --no-wait)"
abc queued | cmp - abc.txt
cmp "$work/sampled/runs.csv" "$work/queued/runs.csv"
test "$(grep -c ' main set-up$' "$work/queued/started")" = 5
has_state queued finished

echo 'A run that is always lost'
file=once
sed 's/^waves = 2/waves = 1/; s/^runs_per_wave = 9/runs_per_wave = 4/' "$work/study.toml" >"$work/once.toml"
printf 'retries = 0\nat_once = 3\n' >>"$work/once.toml"
touch "$work/hold"
cancel_held lost &
fails_with 'lost run 3 on each of 1 attempts.*CANCELLED' match lost
cancel_held lost &
match lost --skip-lost 2>>match.txt
grep -q '^3,.*failed: lost by Slurm' "$work/lost/runs.csv"
rm "$work/hold"

echo 'A simulator that changes in the queue, and options that Slurm refuses'
sed -i 's/"--time=5"/"--hold"/' "$work/once.toml"
match changed --no-wait 2>>match.txt
echo '# edited' >>"$work/model.sh"
scontrol release "$(squeue --noheader --format=%F)"
wait_for is_empty
test ! -e "$work/changed/started"
sed -i 's/"--hold"/"--partition=absent"/' "$work/once.toml"
fails_with 'model.sh changed while the job was queued' match changed
fails_with 'sbatch failed.*partition' match changed
