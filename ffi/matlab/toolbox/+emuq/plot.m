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
    %   HANDLES = plot(...) gives the axes. Where there are several outputs, the option 'output'
    %   picks one by name or position (1).
    %
    %   See also emuq.summary, emuq.leave_one_out.
    by_output = {'emulator', 'validation', 'uncertainty', 'sensitivity'};
    given = {};
    if isa(object, 'emuq_object') && any(strcmp(object.kind, by_output))
        chosen = emuq.internal.options(struct('output', 1), varargin);
        given = {emuq.internal.position('output', chosen.output, object.outputs)};
    elseif isa(object, 'emuq_object') && any(strcmp(object.kind, {'quantity', 'statement'}))
        error('emuq:type', 'object is a %s, which has no plot', object.kind);
    elseif nargin > 1
        error('emuq:name', 'the plot of this object takes no other argument');
    end
    panels = emuq.internal.for_kind('chart', object, given{:});
    if nargout > 0
        handles = panels;
    end
end
