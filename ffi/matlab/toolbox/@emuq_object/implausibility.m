function varargout = implausibility(varargin)
    % IMPLAUSIBILITY  The same as emuq.implausibility.
    [varargout{1:nargout}] = emuq.implausibility(varargin{:});
end
