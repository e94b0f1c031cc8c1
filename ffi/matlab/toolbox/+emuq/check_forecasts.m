function result = check_forecasts(fit)
    % CHECK_FORECASTS  Whether a filter's forecasts of one step ahead are calibrated.
    %   C = emuq.check_forecasts(FIT) takes a Kalman filter, or any other given simulate_obs.
    %   C.table has a row for each column of the observations: count, mean_crps, coverage (of the
    %   central 90%), bias, spread and dependence in standard errors, and a verdict. That is
    %   'calibrated', 'too_few', 'low', 'high', 'narrow', 'wide', 'misshapen' or
    %   'dependent'. Unless C.passed, C.message is a warning. plot(C) draws the ranks.
    %
    %   See also emuq.particle_filter, emuq.kalman_filter, emuq.ensemble_filter.
    fit = emuq.internal.unpack('fit', fit, {'particle_filter', 'states'});
    if ~isfield(fit, 'ranks')
        error('emuq:type', 'fit has no scores; give the filter the option simulate_obs');
    end
    names = emuq.internal.stand_ins('y', size(fit.ranks, 2));
    for k = numel(names):-1:1
        found(k) = emuq_gateway('forecast_judge', [], fit.ranks(:, k), fit.crps(:, k), 0);
    end
    findings = emuq.internal.words('FORECAST', [found.verdict]);
    faults = ~strcmp(findings, 'calibrated');
    [~, worst] = max(faults);
    sentence = emuq.internal.sentence('forecast', [], fit.ranks(:, worst), fit.crps(:, worst));
    columns = emuq.internal.merged(struct('name', {names'}), ...
                                   emuq.internal.by_output(found, 1));
    columns.verdict = findings';
    result = struct('kind', 'check', 'test', 'forecast', 'passed', ~any(faults), ...
                    'message', [names{worst} ': ' sentence], 'table', columns, 'ranks', fit.ranks);
    result = emuq.internal.doubted(result, ~result.passed);
end
