function handles = plot(object, varargin)
    % PLOT  Draw an object in the current figure.
    %   plot(D) draws the density of a distribution, or of each parameter of a prior.
    %   plot(EM) checks an emulator: each run against its prediction from the others, with bars of
    %   two standard deviations, and those errors in standard deviations. A field shows its modes.
    %   plot(FIT) draws a histogram of each parameter from ABC, or each filtered state over time
    %   with a band, above the effective sample size. The band joins the outermost quantiles if any
    %   were recorded, and is otherwise two standard deviations either side.
    %   It also draws a validation, an uncertainty analysis, a sensitivity study or an expansion.
    %
    %   plot(FIT, WHICH) draws a sampler's 'trace', the default for Markov chains, or its 'pairs'.
    %   Divergent draws are red. The option 'parameters' picks some by name or position (the first
    %   ten). For a calibration, 'predictions' sets them against the observations.
    %
    %   For ABC other than rejection, the default is 'marginals', and ABC-SMC and GP-ABC also have
    %   'progress'. A check of ABC, or a choice of model, draws the evidence for its verdict.
    %   Particle Gibbs also has 'states', and emuq.gp_state_space has 'discrepancy' and 'states'. A
    %   smoother or a Kalman filter draws its states.
    %
    %   plot(STUDY, WHICH) draws history matching:
    %     volume      What each wave leaves, and how its runs turned out (the default).
    %     matches     Pairs of inputs: what is left, the runs and the matches.
    %     outputs     Each wave's outputs, against the band that matches.
    %     cuts        The share that each target rules out, in all and alone.
    %     validation  Each run against its prediction from the others.
    %     failures    Failed runs against each input.
    %     pairs       The least implausibility and the optical depth, from emuq.pair_grid.
    %   Its options are 'inputs' and 'outputs' (the first ten and twelve), 'wave' for cuts and
    %   validation, 'cells' for pairs (20), and 'zoom', which closes in on what is left.
    %
    %   HANDLES = plot(...) gives the axes. Where there are several outputs, the option 'output'
    %   picks one by name or position (1).
    %
    %   See also emuq.summary, emuq.leave_one_out.
    kind = '';
    if isa(object, 'emuq_object')
        kind = object.kind;
    end
    given = {};
    switch kind
        case {'emulator', 'validation', 'uncertainty', 'sensitivity'}
            chosen = emuq.internal.options(struct('output', 1), varargin);
            given = {emuq.internal.position('output', chosen.output, object.outputs)};
        case {'posterior', 'waves', 'abc', 'state_space'}
            given = {varargin};
            if mod(numel(varargin), 2) == 1
                given = {[{'which'}, varargin]};
            end
        case {'quantity', 'statement', 'target', 'report', 'summary_map'}
            error('emuq:type', 'object is a %s, which has no plot', kind);
        otherwise
            if nargin > 1
                error('emuq:name', 'the plot of this object takes no other argument');
            end
    end
    panels = emuq.internal.for_kind('chart', object, given{:});
    if nargout > 0
        handles = panels;
    end
end
