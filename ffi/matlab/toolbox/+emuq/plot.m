function handles = plot(object)
    % PLOT  Draw an object in the current figure.
    %   plot(D) draws the density of a distribution, or of each parameter of a prior.
    %   plot(EM) checks an emulator: each run against its prediction from the others, with bars of
    %   two standard deviations, and those errors in standard deviations.
    %   plot(FIT) draws a histogram of each parameter from ABC, or each filtered state over time
    %   with a band, above the effective sample size. The band joins the outermost quantiles if any
    %   were recorded, and is otherwise two standard deviations either side.
    %
    %   HANDLES = plot(...) gives the axes.
    %
    %   See also emuq.summary, emuq.leave_one_out.
    panels = emuq.internal.for_kind('chart', object);
    if nargout > 0
        handles = panels;
    end
end
