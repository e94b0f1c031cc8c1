function varargout = quantile(varargin)
    % QUANTILE  The same as emuq.quantile.
    [varargout{1:nargout}] = emuq.quantile(varargin{:});
end
