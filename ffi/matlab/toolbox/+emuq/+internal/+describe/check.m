function varargout = check(c)
    % CHECK  Lines about a check, and its table.
    [varargout{1:max(nargout, 1)}] = emuq.internal.describe.report(c);
end
