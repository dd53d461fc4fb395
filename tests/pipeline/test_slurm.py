"""A tiny run through a real one-node Slurm. Opt-in: LOGBARRON_TEST_SLURM=1, as root.

It needs Debian's slurm-wlm, munge and iproute2. The daemons live in network, mount and process
namespaces of their own, so they can reach nothing but loopback and end with the test.
"""

import os
import subprocess

import pytest
from project import ROOT, TINY_SETTINGS

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={0}/munge.socket
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
SlurmctldLogFile={0}/slurmctld.log
SlurmdLogFile={0}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000 State=UNKNOWN
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
"""
SCRIPT = """
set -e
ip link set lo up
ip addr add 127.0.0.2/8 dev lo  # without a second address, Slurm cannot resolve localhost
hostname localhost
mount --bind "$1" /etc/slurm  # the executor drops SLURM_CONF
mungekey --create --keyfile "$1/munge.key"
munged --force --socket "$1/munge.socket" --key-file "$1/munge.key" \
  --pid-file "$1/munge.pid" --log-file "$1/munge.log" --seed-file "$1/munge.seed"
slurmctld
slurmd -N localhost
logbarron reproduce --config "$1/tiny.yaml" --dir "$2" -- --profile "$3" --cores 2
grep -c 'JobId=.*done' "$1/slurmctld.log"
"""


@pytest.mark.skipif(not os.getenv("LOGBARRON_TEST_SLURM"), reason="set LOGBARRON_TEST_SLURM=1")
def test_slurm_run_equals_local_run(finished, tmp_path):
    slurm, cluster = tmp_path / "slurm", tmp_path / "cluster"
    slurm.mkdir()
    (slurm / "slurm.conf").write_text(CONFIGURATION.format(slurm))
    (slurm / "tiny.yaml").write_text(TINY_SETTINGS)
    isolated = ["unshare", "--net", "--uts", "--mount", "--pid", "--kill-child", "--mount-proc"]
    arguments = ["bash", "-c", SCRIPT, "-", slurm, cluster, ROOT / "workflow/profile/slurm"]
    output = subprocess.check_output([*isolated, *arguments], text=True, timeout=900)
    assert 5 <= int(output.split()[-1]) < 35  # submissions: some, and fewer than there are jobs

    tables = sorted(finished.directory.glob("results/*.csv"))
    assert tables
    for table in tables:
        assert (cluster / "results" / table.name).read_bytes() == table.read_bytes()
