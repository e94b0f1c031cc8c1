function fit = resume(varargin)
    % RESUME  Carry on a run that was stopped.
    %   FIT = emuq.resume finishes emuq.unfinished, and FIT = emuq.resume(FIT) one that was kept or
    %   saved. No call that had returned is made again. Name-value pairs replace the user's
    %   functions, as in emuq.resume('simulate', @fixed). Only the run that was stopped last in this
    %   session remembers its functions; for any other, name them all.
    %
    %   See also emuq.unfinished.
    [last, functions] = emuq.internal.stopped();
    fit = last;
    if nargin > 0 && ~ischar(varargin{1}) && ~isstring(varargin{1})
        fit = varargin{1};
        varargin(1) = [];
    end
    if isempty(fit)
        error('emuq:state', 'fit is empty, because no run was stopped');
    end
    kinds = {'rejection', 'particle_filter', 'sensitivity', 'posterior', 'waves', 'abc', ...
             'state_space'};
    fields = emuq.internal.unpack('fit', fit, kinds);
    if ~strcmp(fields.ending, 'running')
        return
    end
    job = fields.job;
    if ~isempty(last) && isequaln(to_struct(last), fields)
        job.functions = functions;
    end
    job.functions = emuq.internal.options(job.functions, varargin);
    for name = fieldnames(job.functions)'
        emuq.internal.callable(name{1}, job.functions.(name{1}));
    end
    info = emuq_gateway('load_size', [], fields.bytes);
    start = {'load', fields.bytes};
    fit = feval(['emuq.internal.' fields.kind '.run'], job, info.block_size, start);
end
