function varargout = logLik(varargin)
    % LOGLIK  The same as emuq.logLik.
    [varargout{1:nargout}] = emuq.logLik(varargin{:});
end
