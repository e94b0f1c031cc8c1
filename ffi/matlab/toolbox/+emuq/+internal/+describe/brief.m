function columns = brief(columns)
    % BRIEF  A table without the columns that would make it too wide for a console.
    extra = {'mcse_sd', 'mcse_median', 'verdict', 'log_evidence_error', 'probability_error'};
    columns = rmfield(columns, extra(isfield(columns, extra)));
end
