function [x, names] = latin_hypercube(prior, varargin)
    % LATIN_HYPERCUBE  A maximin Latin hypercube.
    %   [X, NAMES] = emuq.latin_hypercube(PRIOR, N) spreads N points, a row each, over a prior. With
    %   a number of inputs as PRIOR, they are on the unit cube. 'seed' by default comes from rand.
    %
    %   See also emuq.sobol_points, emuq.emulate.
    chosen = emuq.internal.options(struct('n', [], 'seed', []), varargin);
    n = emuq.internal.count('n', chosen.n, 1);
    [x, names] = emuq.internal.design(prior, @(dim) on_cube(dim, n, chosen.seed));
end

function x = on_cube(dim, n, seed)
    [~] = emuq_gateway('latin_hypercube_size', [], dim, n);
    x = emuq_gateway('latin_hypercube', [], emuq.internal.seed(seed), dim, n);
end
