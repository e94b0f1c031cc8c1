function [x, names] = sobol_points(prior, varargin)
    % SOBOL_POINTS  Scrambled Sobol' points.
    %   [X, NAMES] = emuq.sobol_points(PRIOR, N) spreads N points, a row each, over a prior. With a
    %   number of inputs as PRIOR, they are on the unit cube. Options:
    %     skip  Points of the sequence that come first (0). With the same seed, it extends a design.
    %     seed  By default it comes from rand.
    %
    %   See also emuq.latin_hypercube.
    chosen = emuq.internal.options(struct('n', [], 'skip', 0, 'seed', []), varargin);
    n = emuq.internal.count('n', chosen.n, 0);
    skip = emuq.internal.count('skip', chosen.skip, 0);
    seed = emuq.internal.seed(chosen.seed);
    on_cube = @(dim) emuq_gateway('sobol_points', [], seed, skip, dim, n);
    [x, names] = emuq.internal.design(prior, on_cube);
end
