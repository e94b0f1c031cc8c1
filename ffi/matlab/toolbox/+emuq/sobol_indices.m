function s = sobol_indices(f, prior, varargin)
    % SOBOL_INDICES  The share of an output's variance that is due to each input.
    %   S = emuq.sobol_indices(F, PRIOR) studies an emulator, or a function of a row of inputs in
    %   the prior's order. It takes n * (factors + 2) runs, none of which may fail. Options:
    %     n             The sample size, best a power of two (4096).
    %     groups        A struct whose fields list inputs' names. Each group is then a factor.
    %     level         The probability of each interval (0.95).
    %     sampling      'sobol' (the default) or 'random'.
    %     outputs       The number or the names of a function's outputs (1).
    %     realisations  Those that measure an emulator's own uncertainty (100), or 0 for none.
    %     vectorised    true gives a function a row for each of many runs (false).
    %     seed          By default it comes from rand.
    %     progress      false stops the reports that a long run prints (true).
    %
    %   S.first and S.total have a row for each of S.factors and a column for each output.
    %   S.intervals.first and .total add lower, upper, sampling_sd and emulator_sd. For each output,
    %   S.best names the factor most worth learning, S.clear says whether its interval is above all
    %   the others, and S.mean and S.variance are its moments. S.simulations counts the runs.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform(), 'b', emuq.dist_normal());
    %     s = emuq.sobol_indices(@(x) x(:, 1) .* x(:, 2), p, 'vectorised', true);
    %
    %   See also emuq.main_effects, emuq.morris, emuq.plot, emuq.resume.
    narginchk(2, Inf);
    s = emuq.internal.sensitivity.study('sobol', 4096, {'groups'}, f, prior, varargin);
end
