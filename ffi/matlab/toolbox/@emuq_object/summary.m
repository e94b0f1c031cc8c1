function varargout = summary(varargin)
    % SUMMARY  The same as emuq.summary.
    [varargout{1:nargout}] = emuq.summary(varargin{:});
end
