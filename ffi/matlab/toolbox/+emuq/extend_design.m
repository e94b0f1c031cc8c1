function [x, names] = extend_design(existing, prior, varargin)
    % EXTEND_DESIGN  New points that fill the gaps in a design.
    %   [X, NAMES] = emuq.extend_design(EXISTING, PRIOR, N) gives N points that, with the EXISTING
    %   ones, follow the prior evenly. With a number of inputs as PRIOR, they are on the unit cube.
    %   'seed' by default comes from rand.
    %
    %   See also emuq.latin_hypercube, emuq.next_runs.
    narginchk(2, Inf);
    chosen = emuq.internal.options(struct('n', [], 'seed', []), varargin);
    n = emuq.internal.count('n', chosen.n, 1);
    if isnumeric(prior)
        names = emuq.internal.stand_ins('x', emuq.internal.count('prior', prior, 1));
        pairs = [names; repmat({emuq.dist_uniform()}, size(names))];
        prior = emuq.prior(pairs{:});
    end
    prior = emuq.internal.unpack('prior', prior, 'prior');
    names = prior.names;
    existing = emuq.internal.complete_points('existing', existing, names);
    [~] = emuq_gateway('design_extend_size', [], numel(names), n);
    x = emuq_gateway('design_extend', [], emuq.internal.seed(chosen.seed), prior.records, ...
                     existing, n);
end
