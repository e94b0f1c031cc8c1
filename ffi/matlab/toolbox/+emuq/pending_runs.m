function [x, names, numbers] = pending_runs(study)
    % PENDING_RUNS  The runs that a study is waiting for.
    %   [X, NAMES, NUMBERS] = emuq.pending_runs(STUDY) gives a row of inputs for each run that the
    %   present wave lacks, the columns' names, and the rows that the runs will have in STUDY.runs.
    %   X has no rows once the study has ended. Make the runs anywhere, and give their outputs to
    %   emuq.finish_runs. Meanwhile save and load keep the study.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform());
    %     study = emuq.history_match([], p, struct('y', emuq.target(2, 0.1)), 'waves', 2);
    %     while strcmp(study.ending, 'running')
    %         study = emuq.finish_runs(study, exp(emuq.pending_runs(study)));
    %     end
    %
    %   See also emuq.finish_runs, emuq.history_match.
    study = emuq.internal.unpack('study', study, 'waves');
    [id, guard] = emuq.internal.block(emuq_gateway('.raw', study.bytes));
    [x, numbers] = emuq.internal.waves.pending(id, study.job);
    names = study.inputs;
end
