function lines = adjusted(fit)
    % ADJUSTED  Lines about what emuq.abc_adjust did to a fit, if anything.
    lines = cell(0, 1);
    if isfield(fit, 'check')
        lines = emuq.internal.describe.wrapped(fit.check.message);
    end
end
