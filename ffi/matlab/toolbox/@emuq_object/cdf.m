function varargout = cdf(varargin)
    % CDF  The same as emuq.cdf.
    [varargout{1:nargout}] = emuq.cdf(varargin{:});
end
