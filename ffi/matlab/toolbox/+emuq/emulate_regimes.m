function em = emulate_regimes(x, y, varargin)
    % EMULATE_REGIMES  Emulate a simulator that switches or jumps.
    %   EM = emuq.emulate_regimes(X, Y) finds regimes from atoms, gaps and jumps in Y, and fits a
    %   classifier to them and an emulator to each. Options:
    %     labels  A whole number for each run, which says its regime. By default they are found.
    %     most    The most regimes to find (6).
    %   The rest are those of emuq.emulate, without lengthscale, method and inducing.
    %
    %   EM.regimes has the columns label, runs and constant (NaN if it varies), and EM.labels has
    %   each run's regime.
    %
    %   See also emuq.regime_probabilities, emuq.classify, emuq.emulator_parts.
    narginchk(2, Inf);
    chosen = emuq.internal.named_options({'labels', 'most', 'kernel', 'trend', 'variance', ...
                                          'nugget', 'restarts', 'transforms', 'inputs', ...
                                          'outputs'}, varargin);
    runs = emuq.internal.one_output(emuq.internal.training(x, y, chosen));
    labels = emuq.internal.vector('labels', chosen.labels);
    if ~isempty(labels)
        count = numel(runs.y) + numel(runs.dropped);
        if numel(labels) ~= count
            error('emuq:shape', 'labels holds %d values, but x has %d rows', numel(labels), count);
        end
        labels(runs.dropped) = [];
    end
    model = {emuq.internal.core_options('regimes', chosen), ...
             emuq.internal.core_options('gp', chosen)};
    query = [{'regimes_size'}, model, {size(runs.x, 2), size(runs.x, 1), labels}];
    bytes = emuq.internal.made(query, [{'regimes_fit'}, model, {runs.x, runs.y, labels}]);
    em = emuq.internal.emulator(bytes, runs);
end
