function fit = ensemble_filter(y, init, step, observe, varargin)
    % ENSEMBLE_FILTER  The ensemble Kalman filter, for large states where particles collapse.
    %   FIT = emuq.ensemble_filter(Y, INIT, STEP, OBSERVE, SD) moves its members towards each
    %   observation instead of weighting them. OBSERVE(X, T) is what each member predicts for that
    %   row of Y, with no noise. SD is the independent noise of every column, or of each. Any value
    %   of Y may be NaN. Options:
    %     n                Members (100).
    %     inflation        Multiplies their distance from the mean before each update (1).
    %     radius           An observed value moves only the parts of the state within this distance.
    %     state_places     For that, a row of 1 to 3 coordinates for each column of the state,
    %     observed_places  and for each column of Y.
    %   Y, INIT, STEP, the fields of FIT, and the options times, ahead, simulate_obs, probs, seed
    %   and progress are those of emuq.particle_filter. The log-likelihood is only approximate.
    %
    %   Example:
    %     fit = emuq.ensemble_filter([0.5 -0.2 1.5], @(n) randn(n, 1), ...
    %                                @(x, t) x + randn(size(x)), @(x, t) x, 1);
    %
    %   See also emuq.kalman_filter, emuq.particle_filter, emuq.check_forecasts.
    if nargin < 5
        error('emuq:value', 'y, init, step, observe and sd must be given');
    end
    chosen = emuq.internal.named_options({'sd', 'n', 'inflation', 'radius', 'state_places', ...
                                          'observed_places', 'times', 'ahead', 'simulate_obs', ...
                                          'probs', 'seed'}, {});
    [chosen.n, chosen.progress] = deal(100, true);
    chosen = emuq.internal.merged(emuq.internal.particle_filter.choices({}, {}), ...
                                  emuq.internal.options(chosen, varargin));
    chosen.method = 'ensemble';
    job = emuq.internal.particle_filter.prepared(y, struct('init', {init}, 'step', {step}, ...
                                                           'observe', {observe}), chosen);
    job.options.observed = size(job.y, 2);
    job.outputs = emuq.internal.stand_ins('y', job.options.observed);
    job.sd = emuq.internal.one_each('sd', chosen.sd, job.outputs, true);
    if ~all(job.sd > 0)
        error('emuq:value', 'sd must be above 0');
    end
    job.tuning = tuning(chosen, job.options.observed);
    fit = emuq.internal.particle_filter.start(job);
end

function calls = tuning(chosen, observed)
    calls = {};
    if ~isempty(chosen.inflation)
        calls = {{'filter_inflate', chosen.inflation}};
    end
    local = {chosen.radius, chosen.state_places, chosen.observed_places};
    given = ~cellfun(@isempty, local);
    if all(given)
        if isvector(local{3}) && numel(local{3}) == observed
            local(2:3) = {local{2}(:), local{3}(:)};
        end
        calls{end + 1} = [{'filter_localise'}, local];
    elseif any(given)
        error('emuq:value', 'radius, state_places and observed_places must be given together');
    end
end
