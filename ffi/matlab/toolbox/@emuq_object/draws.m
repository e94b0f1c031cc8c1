function varargout = draws(varargin)
    % DRAWS  The same as emuq.draws.
    [varargout{1:nargout}] = emuq.draws(varargin{:});
end
