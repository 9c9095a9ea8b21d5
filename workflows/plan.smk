# Reads and checks the YAML files, and moves into the output folder.

import shlex
import sys

from pufbench.pipeline.closing import explain_stop, finish
from pufbench.pipeline.start import begin, join

AS_TYPED = workflow.config_settings.config_args or ()
if workflow.is_main_process:
    PLAN, OUTDIR = begin(config, AS_TYPED, workflow.output_settings.dryrun)
else:
    PLAN, OUTDIR = join(config, AS_TYPED)

# A step dies with Snakemake, even if that is killed outright, and its simulators die with it.
STEP = f"exec setpriv --pdeathsig TERM {shlex.quote(sys.executable)} -P -u -m pufbench.pipeline"


workdir: OUTDIR


onstart:
    # With its limit on jobs a second, Snakemake weighs all the waiting jobs again every second, once
    # for each job that has ended. In a large study that takes a whole core.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    finish(PLAN)


onerror:
    explain_stop(PLAN, OUTDIR)
