function distances = sample_distance(simulated, observed, varargin)
    % SAMPLE_DISTANCE  The distance between samples, for data with no natural summaries.
    %   D = emuq.sample_distance(SIMULATED, OBSERVED) compares two vectors of values, or matrices
    %   with a row for each point. Several samples give a column: SIMULATED then has a row for each
    %   if OBSERVED is a vector, and is otherwise point-by-coordinate-by-sample. A sample with a
    %   value that is not finite gives NaN. Options:
    %     metric     'wasserstein' (the default), 'sliced' or 'mmd'.
    %     order      Of a Wasserstein distance: 1 (the default) or 2.
    %     slices     The directions of the sliced distance (50).
    %     bandwidth  Of MMD's Gaussian kernel. By default, the observed points' median distance.
    %     seed       Keys the directions (0), which must be the same for every run of ABC.
    %
    %   Example:
    %     p = emuq.prior('mu', emuq.dist_uniform(-3, 3));
    %     fit = emuq.abc_smc(@(mu) mu + randn(numel(mu), 20), p, randn(1, 20), 'n', 200, ...
    %                        'distance', @emuq.sample_distance, 'vectorised', true);
    %
    %   See also emuq.abc_smc, emuq.summary_map.
    if nargin < 2
        error('emuq:value', 'simulated and observed must be given');
    end
    options = chosen_options(varargin);
    simulated = emuq.internal.numbers('simulated', simulated);
    observed = emuq.internal.numbers('observed', observed);
    if isvector(observed)
        observed = observed(:);
        if isvector(simulated)
            simulated = simulated(:)';
        end
    elseif size(simulated, 2) == size(observed, 2)
        simulated = reshape(permute(simulated, [3 2 1]), size(simulated, 3), []);
    else
        error('emuq:shape', 'simulated has %d columns, but observed has %d', size(simulated, 2), ...
              size(observed, 2));
    end
    [m, dim] = size(observed);
    n = size(simulated, 2) / max(dim, 1);
    [~] = emuq_gateway('sample_distance_size', [], options, dim, m, n);
    distances = emuq_gateway('sample_distance', [], options, observed, n, size(simulated, 1), ...
                             simulated);
end

function options = chosen_options(given)
    options = emuq_gateway('sample_distance_defaults', []);
    if ~isempty(given)
        options.metric = 'wasserstein';
        options = emuq.internal.options(options, given);
        options.metric = emuq.internal.code('metric', options.metric, 'SAMPLES');
    end
end
