function s = main_effects(f, prior, varargin)
    % MAIN_EFFECTS  How an output's mean changes with each input.
    %   S = emuq.main_effects(F, PRIOR) takes n * (inputs * points + 1) runs. The arguments are
    %   those of emuq.sobol_indices without groups; n is 256 by default, and 'points' is 21.
    %
    %   S.grid has a column of values for each input. S.effect is the output's mean given each, less
    %   its overall mean, and is point-by-input-by-output. S.intervals.effect has the bands.
    %
    %   See also emuq.sobol_indices, emuq.plot.
    narginchk(2, Inf);
    s = emuq.internal.sensitivity.study('main_effects', 256, {'points'}, f, prior, varargin);
end
