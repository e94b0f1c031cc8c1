function found = scores(targets, x, bytes)
    % SCORES  The implausibility of each of TARGETS, with a row for each point.
    if isfield(targets, 'block')
        found = emuq_gateway('match_scores', [], targets, x);
    else
        [m, variance] = emuq.internal.moments(bytes, x);
        found = emuq_gateway('implausibility', [], [targets.observed], ...
                             [targets.observation_variance], [targets.discrepancy_variance], ...
                             m, variance);
    end
end
