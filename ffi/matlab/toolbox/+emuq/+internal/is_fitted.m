function yes = is_fitted(d)
    % IS_FITTED  Whether a distribution, or any part of a prior, is from emuq.fit_prior.
    constants = emuq.internal.constants();
    records = d.records;
    yes = records(end).family == constants.DIST_TAIL;
end
