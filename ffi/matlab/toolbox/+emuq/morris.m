function s = morris(f, prior, varargin)
    % MORRIS  Screen many inputs with few runs.
    %   S = emuq.morris(F, PRIOR) takes n * (inputs + 1) runs. The arguments are those of
    %   emuq.sobol_indices without groups, and n is 32 by default.
    %
    %   S.mu is the mean change in the output for each unit of prior probability, S.mu_star the mean
    %   size of that change, and S.sigma its standard deviation, which shows curvature or
    %   interaction. Each has a row for each input, and intervals as emuq.sobol_indices gives.
    %
    %   See also emuq.sobol_indices, emuq.plot.
    narginchk(2, Inf);
    s = emuq.internal.sensitivity.study('morris', 32, {}, f, prior, varargin);
end
