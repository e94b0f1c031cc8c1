function result = check_coverage(fit)
    % CHECK_COVERAGE  Whether the posterior is calibrated, for data like those observed.
    %   C = emuq.check_coverage(FIT) repeats emuq.abc_table with each of the nearest runs as the
    %   data. C.ranks has a row for each, of the share of the draws below each true parameter, which
    %   should be uniform. C.clipped counts those for which a larger pool would be better. The other
    %   fields are those of emuq.check_tolerance.
    %
    %   See also emuq.abc_table, emuq.check_tolerance.
    fit = emuq.internal.abc.table_of(fit);
    info = emuq_gateway('abc_table_describe', fit.bytes);
    [ranks, found] = emuq_gateway('abc_table_coverage', fit.bytes, info.parameters, info.sets);
    result = emuq.internal.abc.check(found, fit.names, ...
                                     struct('name', {fit.names'}, 'mean_rank', mean(ranks, 1)'));
    [result.ranks, result.clipped] = deal(ranks, found.clipped);
    result = emuq.internal.doubted(result, ~result.passed);
end
