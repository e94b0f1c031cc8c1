function sentences = verdict(study)
    % VERDICT  A column of sentences on how a study has gone, and on any targets that conflict.
    sentences = {study.message};
    if isempty(study.conflicts)
        return
    end
    form = 'At the closest point %s is %.4g; a discrepancy of %.3g would reconcile it.';
    for k = find(~isnan(study.conflicts.predicted))
        sentences{end + 1, 1} = sprintf(form, study.outputs{k}, study.conflicts.predicted(k), ...
                                        study.conflicts.discrepancy(k)); %#ok<AGROW>
    end
end
